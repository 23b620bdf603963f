"""Write the tables in this folder, from data sets that ship with lifelines and statsmodels.

Run it here, with lifelines and pyfixest installed. The tests need neither.
"""

if __name__ == "__main__":
    import lifelines
    import pyfixest
    from lifelines.datasets import load_rossi
    from statsmodels.datasets import grunfeld

    rossi = load_rossi()[["week", "arrest", "fin", "age"]]
    lifelines.CoxPHFitter().fit(rossi, "week", "arrest").summary.to_csv("lifelines_cox.csv")
    lifelines.WeibullAFTFitter().fit(rossi, "week", "arrest").summary.to_csv("lifelines_aft.csv")
    weibull = lifelines.WeibullFitter().fit(rossi["week"], rossi["arrest"])
    weibull.summary.to_csv("lifelines_weibull.csv")

    firms = grunfeld.load_pandas().data
    fit = pyfixest.feols("invest ~ value + capital | year", firms, vcov={"CRV1": "firm"})
    fit.tidy().to_csv("pyfixest.csv")
