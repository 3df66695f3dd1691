# Writes Australia's answers to 11 mathematics items of TIMSS 2011, four of them worth two marks.
data(data.timssAusTwn.scored, package = "TAM")
sat <- subset(data.timssAusTwn.scored, IDCNTRY == 36)
marks <- as.matrix(sat[, startsWith(names(sat), "M0")])
shares <- sweep(marks, 2, apply(marks, 2, max, na.rm = TRUE), "/")
rows <- data.frame(student = paste0("s", row(shares)), item = colnames(shares)[col(shares)], correct = c(shares))
write.csv(na.omit(rows), commandArgs(TRUE)[1], row.names = FALSE, quote = FALSE)
