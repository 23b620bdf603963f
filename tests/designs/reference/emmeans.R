# Writes the simulated data and emmeans' results that test_emmeans.py checks against.
# Run from this folder: Rscript emmeans.R
suppressMessages({library(emmeans); library(lmerTest)})
set.seed(2015)

doses <- c("low", "mid", "high")
n <- 90
between <- data.frame(
  dose = factor(sample(doses, n, TRUE, c(0.5, 0.3, 0.2)), doses),
  sex = factor(sample(c("f", "m"), n, TRUE, c(0.65, 0.35))),
  site = factor(sample(1:3, n, TRUE, c(0.2, 0.3, 0.5))),
  age = round(runif(n, 18, 70), 1),
  w = sample(1:4, n, TRUE)
)
between$y <- with(between, round(
  as.integer(dose) * (1 + (sex == "m")) + 0.05 * age + rnorm(n, sd = 2), 3))
between$hit <- rbinom(n, 1, plogis((between$y - 5) / 8))
between$count <- rpois(n, exp(between$y / 8))
between$y[c(4, 40)] <- NA
between$age[7] <- NA

times <- c("pre", "post", "late")
mixed <- expand.grid(time = times, hand = c("left", "right"), id = 1:26)
mixed$group <- factor(rep(c("a", "b", "c"), c(12, 8, 6))[mixed$id])
mixed$y <- with(mixed, round(
  rnorm(26)[id] + as.integer(time) * as.integer(group) / 3 + rnorm(nrow(mixed)), 3))

results <- list()
keep <- function(case, found) {
  table <- as.data.frame(summary(found))
  estimate <- table[[intersect(c("estimate", "emmean"), names(table))]]
  results[[case]] <<- data.frame(case, estimate, se = table$SE, df = table$df)
}
high_low <- list(c(-1, 0, 1))
marginal <- function(fit, specs, ...) suppressMessages(emmeans(fit, specs, ...))

ancova <- lm(y ~ dose * sex + site + age, between)
keep("main", contrast(marginal(ancova, "dose"), high_low))
keep("mean", marginal(ancova, "dose"))
keep("pairs", pairs(marginal(ancova, "dose")))
keep("control", contrast(marginal(ancova, "dose"), "trt.vs.ctrl"))
keep("poly", contrast(marginal(ancova, "dose"), "poly"))
keep("simple", pairs(marginal(ancova, "dose", by = "sex")))
keep("interaction", contrast(marginal(ancova, c("sex", "dose")), interaction = "pairwise"))
keep("site", pairs(marginal(ancova, "site")))

curved <- lm(y ~ dose * log(age) + sex * I(age^2), between)
keep("curved", pairs(marginal(curved, "dose")))
keep("ages", pairs(marginal(curved, "age", at = list(age = c(60, 30)))))
keep("weighted", pairs(marginal(lm(y ~ dose * sex, between, weights = w), "dose")))
exact <- list(epsilon = 1e-14, maxit = 100)
keep("logit", pairs(marginal(glm(hit ~ dose * age + sex, binomial, between, control = exact), "dose")))
keep("poisson", pairs(marginal(glm(count ~ dose * sex, poisson, between, control = exact), "dose")))

gap <- lm(y ~ dose * sex, subset(between, !(dose == "high" & sex == "m")))
keep("gap", pairs(marginal(gap, "dose", by = "sex")))

factorial <- lm(y ~ dose * sex, between)
keep("factorial", pairs(marginal(factorial, "dose")))
keep("factorial_simple", pairs(marginal(factorial, "dose", by = "sex")))
keep("factorial_interaction",
     contrast(marginal(factorial, c("sex", "dose")), interaction = "pairwise"))

# The multivariate model is the one whose contrasts use per-subject scores.
wide <- matrix(mixed$y, ncol = 6, byrow = TRUE)
group <- mixed$group[!duplicated(mixed$id)]
grid <- ref_grid(lm(wide ~ group), mult.levs = list(time = times, hand = c("left", "right")))
keep("mixed_within", pairs(marginal(grid, "time")))
keep("mixed_between", pairs(marginal(grid, "group")))
keep("mixed_simple", pairs(marginal(grid, "time", by = "group")))
keep("mixed_groups_by_time", pairs(marginal(grid, "group", by = "time")))
keep("mixed_three_way",
     contrast(marginal(grid, c("group", "hand", "time")), interaction = "pairwise"))

random <- lmer(y ~ time * group + hand + (1 | id), mixed[-c(3, 20, 21, 77), ])
keep("lmer", pairs(marginal(random, "time", lmer.df = "asymptotic")))

write.csv(between, "between.csv", row.names = FALSE, quote = FALSE)
write.csv(mixed, "mixed.csv", row.names = FALSE, quote = FALSE)
write.csv(do.call(rbind, results), "emmeans.csv", row.names = FALSE, quote = FALSE)
