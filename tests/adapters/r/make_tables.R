# Writes the tables in this folder from data sets that ship with R: Rscript make_tables.R
suppressMessages({library(broom); library(emmeans); library(lmerTest)})
save <- function(table, name, names = FALSE) {
  write.csv(as.data.frame(table), paste0(name, ".csv"), row.names = names)
}

linear <- lm(mpg ~ wt + qsec, mtcars)
logistic <- glm(am ~ wt, binomial, mtcars)
save(tidy(linear, conf.int = TRUE), "broom_lm")
save(coef(summary(linear)), "summary_lm", names = TRUE)
save(tidy(logistic, conf.int = TRUE), "broom_glm")
save(tidy(logistic, conf.int = TRUE, exponentiate = TRUE), "broom_glm_exp")
save(tidy(t.test(mpg ~ am, mtcars)), "broom_welch")
save(tidy(t.test(mtcars$mpg, mu = 18)), "broom_one_sample")
save(tidy(t.test(mtcars$mpg, mu = 18, alternative = "greater", conf.level = 0.9)), "broom_greater")
save(tidy(cor.test(mtcars$mpg, mtcars$qsec)), "broom_cor")
save(tidy(wilcox.test(mpg ~ am, mtcars, conf.int = TRUE, exact = FALSE)), "broom_wilcoxon")
save(tidy(TukeyHSD(aov(breaks ~ tension, warpbreaks))), "broom_tukey")
save(tidy(aov(breaks ~ wool + tension, warpbreaks)), "broom_aov")

means <- emmeans(lm(breaks ~ wool + tension, warpbreaks), "tension")
save(pairs(means), "emmeans_pairs")
save(test(means, null = 25), "emmeans_null")
save(test(pairs(means), delta = 15), "emmeans_equivalence")
save(test(emtrends(lm(mpg ~ wt * factor(am), mtcars), "am", "wt")), "emmeans_trends")
odds <- emmeans(glm(am ~ factor(cyl), binomial, mtcars), "cyl")
save(pairs(odds, adjust = "none"), "emmeans_link")
save(pairs(odds, adjust = "none", type = "response"), "emmeans_odds_ratio")
save(summary(odds, type = "response"), "emmeans_prob")

mixed <- lmer(Reaction ~ Days + (1 | Subject), sleepstudy[-(1:3), ])
save(coef(summary(mixed)), "lmertest", names = TRUE)
save(anova(mixed), "lmertest_anova", names = TRUE)
