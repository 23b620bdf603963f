# Writes the ANOVA tables in this folder from data sets that ship with R and afex: Rscript make_anovas.R
suppressMessages({library(afex); library(broom); library(car)})
save <- function(table, name, names = TRUE) {
  write.csv(as.data.frame(table), paste0(name, ".csv"), row.names = names)
}

data(obk.long)
mixed <- aov_ez("id", "value", obk.long, between = "treatment", within = "phase", fun_aggregate = mean)
save(mixed$anova_table, "afex_corrected")
save(anova(mixed, correction = "none"), "afex_uncorrected")
save(nice(mixed), "afex_nice", names = FALSE)
save(unclass(summary(mixed)$univariate.tests), "car_repeated")
breaks <- transform(warpbreaks, id = seq_along(breaks))
save(aov_ez("id", "breaks", breaks, between = c("wool", "tension"))$anova_table, "afex_between")

full <- lm(breaks ~ wool * tension, breaks, contrasts = list(wool = contr.sum, tension = contr.sum))
save(Anova(full, type = 3), "car_anova")
save(anova(full), "base_anova")
save(anova(lm(breaks ~ wool, breaks), lm(breaks ~ wool + tension, breaks)), "base_nested")
save(tidy(aov(yield ~ N + P + K + Error(block), npk)), "broom_strata", names = FALSE)
save(Anova(glm(breaks ~ wool + tension, poisson, breaks), test.statistic = "Wald"), "car_wald")
