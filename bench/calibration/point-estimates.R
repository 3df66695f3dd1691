# Rscript point-estimates.R <mirt|TAM> <responses.csv>: prints CPU seconds, then item, a and b.
args <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(args[1], character.only = TRUE))
rows <- read.csv(args[2])
wide <- tapply(rows$correct, list(rows$student, rows$item), max)
# mirt refuses an item that everyone got right, or wrong.
wide <- wide[, apply(wide, 2, function(marks) length(unique(na.omit(marks))) > 1)]

spent <- system.time(if (args[1] == "mirt") {
  model <- sprintf(
    "F = 1-%1$d\nPRIOR = (1-%1$d, a1, lnorm, 0, 0.5), (1-%1$d, d, norm, 0, 1.5)", ncol(wide)
  )
  fit <- mirt(as.data.frame(wide), mirt.model(model), "2PL", verbose = FALSE)
  items <- coef(fit, IRTpars = TRUE, simplify = TRUE)$items[, c("a", "b")]
} else {
  items <- tam.mml.2pl(wide, verbose = FALSE)$item_irt[, c("alpha", "beta")]
})
cat(spent[["user.self"]] + spent[["sys.self"]], "\n", sep = "")
write.table(data.frame(colnames(wide), items), sep = ",", row.names = FALSE, col.names = FALSE, quote = FALSE)
