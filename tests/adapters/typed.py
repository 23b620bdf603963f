"""Tables typed in other programs' layouts, with invented numbers, and how each must be read."""

import io
from typing import NamedTuple

import numpy as np
import pandas as pd

INF, Z = np.inf, 1.959963984540054


class Typed(NamedTuple):
    text: str
    rows: dict
    """Each result's name, and its estimate, SE and df."""
    options: dict = frozendict()


def read(text, **options):
    return pd.read_csv(io.StringIO("\n".join(map(str.strip, text.strip().splitlines()))), **options)


TYPED = {
    "lavaan": Typed(
        """lhs,op,rhs,label,est,se,z,pvalue
        y,~,x,c,0.4,0.16,2.5,0.012
        m,~,x,a,0.5,0.25,2.0,0.046
        f,=~,y1,,1,0,,""",
        {"y ~ x": (0.4, 0.16, INF), "m ~ x": (0.5, 0.25, INF)},
    ),
    "lavaan, standardized": Typed(
        "lhs,op,rhs,est.std,se,z\ny,~,x,0.4,0.16,2.5", {"y ~ x": (0.4, 0.16, INF)}
    ),
    "Mplus": Typed(
        """paramHeader,param,est,se,est_se,pval
        Y.ON,X,0.4,0.16,2.5,0.012
        F.BY,Y1,1,0,999,999""",
        {"Y.ON X": (0.4, 0.16, INF)},
    ),
    "SAS GENMOD with a fixed scale": Typed(
        """Parameter,Level1,DF,Estimate,StdErr,ChiSq,ProbChiSq
        sex,F,1,1.2,.5,5.76,0.0164
        Scale,,0,1,0,.,.""",
        {"sex: F": (1.2, 0.5, INF)},
    ),
    "Stata's log": Typed(
        """,Coefficient,Std. err.,t,P>|t|,[95% conf.,interval]
        x,1.204512,.5012345,2.40,0.027,.1514574,2.257567""",
        {"x": (1.204512, 0.5012345, 18)},
    ),
    "Stata's r(table) of z tests": Typed(",b,se,z,df\nx,1.2,.5,2.4,", {"x": (1.2, 0.5, INF)}),
    "metafor's t tests": Typed(
        ",estimate,se,tval,pval,ci.lb,ci.ub\ndose,1.2,0.5,2.4,0.0616,-0.0853,2.4853",
        {"dose": (1.2, 0.5, 5)},
    ),
    "mice": Typed(
        "term,m,estimate,ubar,b,t,dfcom,df\nx,5,1.2,0.2,0.04,0.25,40,18", {"x": (1.2, 0.5, 18)}
    ),
    "clubSandwich": Typed(
        "Coef,beta,SE,tstat,df_Satt,p_Satt\nx,1.2,0.5,2.4,4.3,0.07", {"x": (1.2, 0.5, 4.3)}
    ),
    "Prism": Typed(
        "Test,Mean 1,Mean 2,Mean Diff.,SE of diff.,q,DF\nA vs. B,5.2,4.0,1.2,0.5,3.394,18",
        {"A vs. B": (1.2, 0.5, 18)},
    ),
    "standardized differences": Typed("Study,SMD,SE\nA,0.4,0.2", {"A": (0.4, 0.2, INF)}),
    "SAIGE": Typed(
        "MarkerID,Allele2,BETA,SE,Tstat,var,p.value\nrs1,G,0.031,0.012,215.3,6944,0.009785",
        {"rs1": (0.031, 0.012, INF)},
    ),
    "METAL with heterogeneity": Typed(
        "MarkerName,Effect,StdErr,P-value,HetChiSq,HetDf\nrs1,0.031,0.012,0.009785,1.2,2",
        {"rs1": (0.031, 0.012, INF)},
    ),
    "FinnGen": Typed(
        "ref,alt,rsids,nearest_genes,beta,sebeta\nA,G,rs1,ABC,0.031,0.012",
        {"rs1": (0.031, 0.012, INF)},
    ),
    "SPSS post hoc": Typed(
        """(I) Dose,(J) Dose,Mean Difference (I-J),Std. Error,Sig.
        Low,Mid,-3.120*,1.25,.048
        ,High,-4.600*,1.25,.003
        Mid,Low,3.120*,1.25,.048
        *. The difference is significant at the 0.05 level.,,,,""",
        {
            "Low - Mid": (-3.12, 1.25, 27),
            "Low - High": (-4.6, 1.25, 27),
            "Mid - Low": (3.12, 1.25, 27),
        },
        {"df": 27},
    ),
    "SPSS models": Typed(
        """Model,,B,Std. Error,Beta,t,df
        1,(Constant),4.1,1.0,,4.1,18
        ,dose,1.2,.5,.49,2.4,18
        2,(Constant),3.3,1.1,,3.0,17
        ,dose,1.1,.5,.45,2.2,17""",
        {
            "Model 1: (Constant)": (4.1, 1, 18),
            "Model 1: dose": (1.2, 0.5, 18),
            "Model 2: (Constant)": (3.3, 1.1, 17),
            "Model 2: dose": (1.1, 0.5, 17),
        },
    ),
    "SPSS two groups": Typed(
        """,,F,Sig.,t,df,Sig. (2-tailed),Mean Difference,Std. Error Difference
        recall,Equal variances assumed,.31,.58,2.400,18,.027,1.2,.5
        ,Equal variances not assumed,,,2.000,16.2,.063,1.2,.6""",
        {
            "recall: Equal variances assumed": (1.2, 0.5, 18),
            "recall: Equal variances not assumed": (1.2, 0.6, 16.2),
        },
    ),
    "SPSS base level": Typed(
        """Parameter,Estimate,Std. Error,df,t
        [arm=1],1.2,.5,18,2.4
        [arm=2],0ᵃ,0,.,.""",
        {"[arm=1]": (1.2, 0.5, 18)},
    ),
    "jamovi two factors": Typed(
        """Dose,Sex,,Dose,Sex,Mean Difference,SE,df,t,ptukey
        Low,F,-,Low,M,-3.12,1.25,27,-2.50,0.048
        ,,-,High,F,-4.60,1.25,27,-3.68,0.003""",
        {"Low F - Low M": (-3.12, 1.25, 27), "Low F - High F": (-4.6, 1.25, 27)},
    ),
    "jamovi pairs": Typed(
        """,,,statistic,df,p,Mean difference,SE difference
        rested,tired,Student's t,2.59,23,0.016,2.15,0.83""",
        {"rested - tired": (2.15, 0.83, 23)},
    ),
    "JASP numbered levels": Typed(
        """,,Mean Difference,SE,df,t,pholm
        10,20,-3.12,1.25,27,-2.496,0.048
        ,30,-4.60,1.25,27,-3.680,0.003
        20,30,-1.48,1.25,27,-1.184,0.473""",
        {"10 - 20": (-3.12, 1.25, 27), "10 - 30": (-4.6, 1.25, 27), "20 - 30": (-1.48, 1.25, 27)},
    ),
    "JASP two SEs": Typed(
        """,t,df,Cohen's d,SE,Mean Difference,SE
        dose,2.4,18,1.07,0.31,1.2,0.5""",
        {"dose": (1.2, 0.5, 18)},
    ),
    "SAS base level": Typed(
        """Effect,diet,Estimate,StdErr,DF,tValue,Probt
        Intercept,,12.4,0.62,22,20.00,<.0001
        diet,1,1.86,0.74,22,2.51,0.0198
        diet,2,0,.,.,.,.""",
        {"Intercept": (12.4, 0.62, 22), "diet: 1": (1.86, 0.74, 22)},
    ),
    "SAS two factors": Typed(
        """Effect,diet,sex,_diet,_sex,Estimate,StdErr,DF,tValue
        diet,oats,,rye,,1.2,.5,18,2.4
        sex,,F,,M,1.0,.5,18,2
        diet*sex,oats,F,oats,M,0.5,.5,18,1""",
        {"oats - rye": (1.2, 0.5, 18), "F - M": (1, 0.5, 18), "oats F - oats M": (0.5, 0.5, 18)},
    ),
    "groups in an unknown order": Typed(
        """Group 1,Group 2,Mean Difference,SE,df
        a,b,1.2**,(0.5),18""",
        {"a vs b": (1.2, 0.5, 18)},
    ),
    "SAS GENMOD": Typed(
        """Parameter,Level1,DF,Estimate,StdErr,ChiSq,ProbChiSq
        arm,drug,1,1.2,0.5,5.76,0.0164
        arm,placebo,0,0,0,,""",
        {"arm: drug": (1.2, 0.5, INF)},
    ),
    "parmest": Typed(
        """parm,estimate,stderr,dof,t,p,min95,max95
        1b.arm,0,0,18,,,0,0
        2.arm,1.2,.5,18,2.4,.0274,.1495,2.2505""",
        {"2.arm": (1.2, 0.5, 18)},
    ),
    "Stata odds ratios": Typed(
        """,Odds ratio,Std. err.,z,P>|z|
        no,1,(base),,
        yes,3.32,1.66,2.40,0.016""",
        {"yes": (np.log(3.32), 0.5, INF)},
        {"ratio": True},
    ),
    "emmeans by group": Typed(
        """contrast,sex,estimate,SE,df,t.ratio
        a - b,F,1.2,0.5,18,2.4
        a - b,M,0.3,0.5,18,0.6""",
        {"F: a - b": (1.2, 0.5, 18), "M: a - b": (0.3, 0.5, 18)},
    ),
    "two dfs": Typed(
        """term,Estimate,SE,df,Error df
        dose,3.1,1.05,1,4""",
        {"dose": (3.1, 1.05, 4)},
    ),
    "PLINK 2": Typed(
        """#CHROM,POS,ID,REF,ALT,A1,TEST,OBS_CT,BETA,SE,Z_STAT,P
        1,20500,rs101,A,G,G,ADD,9000,0.031,0.012,2.583,0.009785
        1,48100,rs202,T,G,G,ADD,9000,-0.008,0.015,-0.533,0.5938""",
        {"rs101": (0.031, 0.012, INF), "rs202": (-0.008, 0.015, INF)},
    ),
    "METAL": Typed(
        """MarkerName,Allele1,Allele2,Freq1,Effect,StdErr,P-value,Direction
        rs101,a,g,0.31,0.031,0.012,0.009785,++
        rs202,t,g,0.12,-0.008,0.015,0.5938,+-""",
        {"rs101": (0.031, 0.012, INF), "rs202": (-0.008, 0.015, INF)},
    ),
    "escalc": Typed(
        """author,year,n,yi,vi
        Rao,2011,40,0.42,0.0225
        Rao,2016,60,-0.11,0.0441""",
        {"year 2011: Rao": (0.42, 0.15, INF), "year 2016: Rao": (-0.11, 0.21, INF)},
    ),
    "hazard ratios": Typed(
        """Subgroup,aHR,90% CI lower,90% CI upper
        young,1.00 (ref),,
        old,0.76,0.59,0.98""",
        {"old": (np.log(0.76), np.log(0.98 / 0.59) / (2 * 1.6448536269514722), INF)},
        {"ratio": True, "ci": ("90% CI lower", "90% CI upper")},
    ),
    "p-values": Typed(
        """Outcome,Difference,df,p
        recall,1.2,18,0.05
        speed,-0.3,18,0.5""",
        {"recall": (1.2, 1.2 / 2.10092204, 18), "speed": (-0.3, 0.3 / 0.68836381, 18)},
        {"p": "p"},
    ),
}
