# R looks for Ctrl-C only once in a thousand evaluations, which a loop over long columns takes
# seconds to reach.
allow_interrupt <- function() core_allow_interrupt()

# Each of `make(1)` to `make(count)` may take the time of a copy of the table.
interruptible_list <- function(count, make) {
  lapply(seq_len(count), function(k) {
    on.exit(allow_interrupt())
    make(k)
  })
}
