import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def trial():
    rng = np.random.default_rng(4)
    data = pd.DataFrame({"arm": rng.choice(list("abc"), 120), "dose": rng.choice([0, 5, 20], 120)})
    data["age"] = rng.uniform(20, 60, 120)
    return data.assign(y=rng.normal(data["dose"] / 10 + (data["arm"] == "b") * data["age"] / 20))
