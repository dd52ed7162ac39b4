"""Where each published file of sentences is, pinned to a commit, with its SHA-256."""

from compbench import DataFile
from compbench_tasks.downloads import GITHUB

_FODOR = f"{GITHUB}/bmmlab/compositional-semantics-eval/c310abbe8a50f38135a67939d3e71a878ef359bb"
_KAUF = f"{GITHUB}/carina-kauf/lm-event-knowledge/ac6fca04224b47498895cc7ee4dc4d8d771666af"
_TROTT = f"{GITHUB}/seantrott/raw-c/235ba238726969cc950b4ca8ed47e4298e4b29f8"

STS3K = DataFile(
    "sts3k/STS3k_all.txt",
    f"{_FODOR}/Data-experiment/STS3k_all.txt",
    "d3da29fbc353879fe839c29011c83604a9f86f6e02db60a49e1dfd2cd48db674",
)
STS3K_ADVERSARIAL = DataFile(
    "sts3k/STS3k_adv_noneg_indices.txt",
    f"{_FODOR}/Data-experiment/STS3k_adv_noneg_indices.txt",
    "cbd3d4e291f4c62d106bc6a5faed5f89c014ef0e0de4e01ab9971f709fb9a9e6",
)
STS3K_PLAIN = DataFile(
    "sts3k/STS3k_non_adv_indices.txt",
    f"{_FODOR}/Data-experiment/STS3k_non_adv_indices.txt",
    "2199bbb5ab5a220087775a381488edc9d071d2994a5f42d1db2971ca0efa1b27",
)
SICK = DataFile(
    "sick/SICK_relatedness.txt",
    f"{_FODOR}/Data-experiment/SICK_relatedness.txt",
    "3d8ea19bb0fc2a5e416b948129e01ce7e9866c2f0262cb63a1d96ee9d0c00572",
)
RAW_C = DataFile(
    "raw-c/raw-c.csv",
    f"{_TROTT}/data/processed/raw-c.csv",
    "73bdbe7b63fa47e27b752ad17c8bb71913885bd13647e92af24ffeb7801c7ac0",
)
EVENTS = DataFile(
    "events/clean_EventsAdapt_SentenceSet.csv",
    f"{_KAUF}/analyses/clean_data/clean_EventsAdapt_SentenceSet.csv",
    "d8f068d7b34bb359d27a6abdde2a3f7800811f6bfb1e8c1b832b934d680a68b9",
)
DTFIT = DataFile(
    "events/clean_DTFit_human_dat.csv",
    f"{_KAUF}/analyses/clean_data/clean_DTFit_human_dat.csv",
    "3e85bac1b84cb3ffaffbe0efcf867a6f83c56a82c06c1532a319802aaac3847c",
)
