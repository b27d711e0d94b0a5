# The key and the notes under a base figure, broken into lines that fit its width.

footer_of <- function(figure, width) {
  cex <- whole_points(max(min(0.75, width / 8), (least_points + 0.5) / 72 / line_height()))
  key <- figure$key
  if (NROW(key) > 0) {
    key$indent <- line_height(if (is.null(key$lty)) 1.6 * cex else 2.8 * cex) * !is.na(key$colour)
    key$width <- key$indent + text_width(key$label, cex) + line_height(cex)
    key$line <- line_numbers(key$width, width)
  }
  notes <- unlist(lapply(figure$notes, function(note) {
    words <- strsplit(note, " ", fixed = TRUE)[[1]]
    lines <- line_numbers(text_width(paste0(words, " "), cex), 0.97 * width)
    vapply(split(words, lines), paste, character(1), collapse = " ", USE.NAMES = FALSE)
  }))
  lines <- max(0, key$line) + length(notes)
  list(key = key, notes = notes, cex = cex, width = width,
       height = line_height(cex) * (1.25 * lines + 0.3 * (lines > 0)))
}

line_numbers <- function(widths, room) {
  line <- rep(1, length(widths))
  for (k in seq_along(widths)[-1]) {
    is_full <- sum(widths[which(line[seq_len(k - 1)] == line[k - 1])], widths[k]) > room
    line[k] <- line[k - 1] + is_full
  }
  line
}

draw_footer <- function(footer, region) {
  em <- line_height(footer$cex)
  middle <- graphics::grconvertX(0.5, region)
  top <- graphics::grconvertY(0, region) + footer$height
  height_of <- function(line) top - em * (1.25 * line - 0.6)
  key <- footer$key
  if (NROW(key) > 0) {
    left <- middle + 0.5 * em +
      stats::ave(key$width, key$line, FUN = function(width) cumsum(width) - width - sum(width) / 2)
    y <- height_of(key$line)
    if (is.null(key$lty)) {
      half <- em * ifelse(key$is_node, 0.4, 0.12)
      graphics::rect(left, y - half, left + 1.2 * em, y + half, col = key$colour, lwd = 0.6,
                     border = ifelse(key$is_node, "grey40", NA), xpd = NA)
    } else {
      graphics::segments(left, y, left + key$indent - 0.4 * em, col = key$colour, lty = key$lty,
                         lwd = 1.8, xpd = NA)
    }
    graphics::text(left + key$indent, y, key$label, adj = c(0, 0.5), cex = footer$cex, xpd = NA)
  }
  if (length(footer$notes) > 0) {
    graphics::text(middle, height_of(max(0, key$line) + seq_along(footer$notes)), footer$notes,
                   cex = footer$cex, col = "grey20", xpd = NA)
  }
}
