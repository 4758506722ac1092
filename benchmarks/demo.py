"""The demo from an empty data folder: how soon it is ready, how long its model takes, and what it yields."""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from generation.pipeline.neighbours import tokens
from tests.installation import Installation
from tests.services import free_port

TRICKS = {
    "most words of the question": lambda question, option: len(set(tokens(question)) & set(tokens(option))),
    "longest": lambda question, option: len(option),
}


def chance_of_winning(item: dict, trick: str) -> float:
    scores = [TRICKS[trick](item["question"], option) for option in item["choices"]]
    return (scores[item["answer"]] == max(scores)) / scores.count(max(scores))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=lambda path: Path(path).resolve())
    paths = parser.parse_args().paths
    with tempfile.TemporaryDirectory() as folder:
        krx, began = Installation(folder, KRXREVIEW_CACHE=f"{folder}/cache"), time.perf_counter()
        with krx.start("demo", *paths, "--port", free_port()) as demo:
            demo.wait_for("ready to label")
            print(f"Ready to label after {time.perf_counter() - began:.1f} s")
            demo.wait_for("The model run is finished", seconds=900)
            print(f"Model run finished after {time.perf_counter() - began:.0f} s, with the model's download and import")
        print(demo.stderr[demo.stderr.rindex("Pass quality control") - 9 :])
        groups = defaultdict(list)
        for item in krx.json("export", "items", "-p", "demo"):
            if item["status"] == "passed":
                groups[item["country"], "model" if item["model_written"] else "template"].append(item)
    for (country, writer), items in sorted(groups.items()):
        wins = ", ".join(f"{trick} {fmean(chance_of_winning(item, trick) for item in items):.0%}" for trick in TRICKS)
        print(f"{country} {writer}: {len(items)} items; {wins}")
