# Rscript matrix.R <matrix.csv>: prints item, a and b as mirt finds them in an exported matrix.
suppressMessages(library(mirt))
marks <- read.csv(commandArgs(trailingOnly = TRUE), row.names = 1, check.names = FALSE)
items <- coef(mirt(marks, 1, "2PL", verbose = FALSE), IRTpars = TRUE, simplify = TRUE)$items
write.table(items[, c("a", "b")], sep = ",", col.names = FALSE)
