#' What a fit took each variable to be
#'
#' [additive_lingam()] finds each variable's type, scale and limits from its column. Check them
#' here, and correct them through the column's class, `scales` or `limits`.
#'
#' @param fit A fit from [additive_lingam()], or from any other estimator.
#' @return A data frame with a row for each variable, in the table's order:
#' * `variable`.
#' * `type`: `"continuous"`, `"binary"`, `"ordinal"`, `"nominal"` or `"survival"`.
#' * `scale`: `"linear"`, `"sqrt"` or `"log"` for a continuous variable, and otherwise `NA`.
#' * `lower`, `upper`: its floor and ceiling as they are recorded, which are infinite if it has
#'   none.
#' * `shift`: what is added to it before the root or the log is taken.
#' @examples
#' set.seed(1)
#' smoker <- runif(300) < 0.4
#' crp <- pmax(exp(smoker + rnorm(300)), 0.3)
#' variable_types(additive_lingam(data.frame(smoker, crp)))
#' @export
variable_types <- function(fit) types_table(models_of(fit)[[1]])

types_table <- function(model) {
  nodes <- model$nodes
  chosen <- match(column_names(model), base_names(nodes))
  codings <- lapply(chosen, function(node) nodes$coding[[node]])
  types <- kind_texts(nodes, chosen, "variable")
  field <- function(name, usual) {
    numbers <- vapply(codings, function(coding) coding[[name]] %||% usual, numeric(1))
    replace(numbers, types != "continuous", NA)
  }
  plain_frame(list(variable = column_names(model), type = types,
                   scale = replace(scale_names(codings), types != "continuous", NA),
                   lower = field("lower", -Inf), upper = field("upper", Inf),
                   shift = field("shift", 0)))
}

print_variable_types <- function(model) {
  if (!is_coded(model$nodes)) {
    return(invisible())
  }
  measured <- measured_nodes(model)
  table <- types_table(model)[measured, ]
  names <- abridged(table$variable, 30)
  counts <- lengths(lapply(model$nodes$coding[measured], `[[`, "knots"))
  with_levels <- paste0(names, " (", counts, " levels)")
  at <- function(limits) paste0(names, " (", value_texts(limits), ")")[is.finite(limits)]
  lines <- list(
    "Log scale" = names[table$scale %in% "log"], "Square root" = names[table$scale %in% "sqrt"],
    "As recorded" = names[table$scale %in% "linear"], Floor = at(table$lower),
    Ceiling = at(table$upper), Binary = names[table$type == "binary"],
    Ordinal = with_levels[table$type == "ordinal"], Nominal = with_levels[table$type == "nominal"]
  )
  lines <- lines[lengths(lines) > 0]
  for (label in names(lines)) say(label, ": ", listed(lines[[label]], 8), ".")
}
