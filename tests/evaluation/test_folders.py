import numpy as np

from defectscan.evaluation.folders import by_folder, folder_result
from defectscan.records.backtest import FolderForecast


def test_folder_forecasts_are_judged_by_their_sums():
    paths = ["a/x.c", "a/y.c", "a/b/z.c"]
    forecasts = {
        "halved": np.array([1, 0.5, 0.5]),
        "shifted": np.array([0, 1, 3]),
        "none": np.zeros(3),
    }
    result = folder_result([by_folder(paths, forecasts, np.array([0, 3, 1]))] * 2)
    assert (result.folders, result.observed) == (2, 8)
    assert result.forecasts == (
        FolderForecast("halved", predicted=4, error=0.5, misplaced=0),
        FolderForecast("shifted", predicted=8, error=1, misplaced=0.5),
        FolderForecast("none", predicted=0, error=1, misplaced=1),
    )
