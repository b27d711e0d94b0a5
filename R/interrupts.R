# R looks for Ctrl-C only once in a thousand evaluations, which a loop over long columns takes
# seconds to reach.
allow_interrupt <- function() core_allow_interrupt()
