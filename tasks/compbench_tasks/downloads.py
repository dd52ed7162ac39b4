"""Where each published file is, pinned to a commit, with its SHA-256."""

from compbench import DataFile

GITHUB = "https://raw.githubusercontent.com"

ML2010 = DataFile(
    "ml2010/mitchell-lapata.txt",
    f"{GITHUB}/daoudclarke/ldacomposition/3a3d53b423f5d64fb199d09e2319f8133122489b/data/mitchell-lapata.txt",
    "dfe02577b0aa0b85a2c9d26e94d224d52d10e32fafa467dbc4f4c65f9d089800",
)
MEN_DEV = DataFile(
    "men/MEN_dataset_lemma_form.dev",
    f"{GITHUB}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38"
    "/evaluation_data/MEN/MEN_dataset_lemma_form.dev",
    "d7b1b92001d901dc152fa6ab019f061e6494115141f96215ed0bc88dd98f65c1",
)
MEN_TEST = DataFile(
    "men/MEN_dataset_lemma_form.test",
    f"{GITHUB}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38"
    "/evaluation_data/MEN/MEN_dataset_lemma_form.test",
    "8ed8355642271c67f6f4be26ada5192faff54093651d486f0620bbd9ccfeeeda",
)
MEN_FULL = DataFile(
    "men/MEN_dataset_lemma_form_full",
    f"{GITHUB}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38"
    "/evaluation_data/MEN/MEN_dataset_lemma_form_full",
    "d13c9c666691944c29aa4bdee7128fa69eb5f9734603f8c6048d1bc2ca08465a",
)
VECCHI2017 = DataFile(
    "vecchi2017/vecchi-scores.csv",
    f"{GITHUB}/roccoflint/composlang_ud/cbe6e05c00a04db8877958e5b49a7428c3119524"
    "/vecchi2016_an_data_cogsci/vecchi-scores.csv",
    "fe1aa19b1b78b7bded690c4fc9719a23e44c2c30fdeb568e1f49d9319d6b84d0",
)
RG65 = DataFile(
    "rg65/EN-RG-65.txt",
    f"{GITHUB}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38"
    "/evaluation_data/multiple_datasets/EN-RG-65.txt",
    "24b6856dbd54357ac7a14ab00c86073dcdf88be2a0914bcf30500845f9e4c147",
)
SIMLEX999 = DataFile(
    "simlex999/SimLex-999.txt",
    f"{GITHUB}/mrmechko/simcross/ffc5c7598185be00260d81fd71274db32e6bceda/SimLex-999/SimLex-999.txt",
    "ca00ff8515a36cde32d13c2b83def23f5a167b67db93ebfcfb7dae039ba22c0b",
)
SIMVERB_DEV = DataFile(
    "simverb3500/SimVerb-500-dev.txt",
    f"{GITHUB}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38"
    "/evaluation_data/simverb/data/SimVerb-500-dev.txt",
    "33f8998ac40478ab1e271cf10d2097c2e5de4d9780c6644ff054a601d892d791",
)
SIMVERB_TEST = DataFile(
    "simverb3500/SimVerb-3000-test.txt",
    f"{GITHUB}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38"
    "/evaluation_data/simverb/data/SimVerb-3000-test.txt",
    "4e689048a940833239733e91a313715a49e9ecb958cd6c98069bbd103f1a066f",
)
ML2008 = DataFile(
    "ml2008/ML2008.txt",
    f"{GITHUB}/aaronlolo326/TCSfromDMRS/3a63b75c9ca4a06811e34b0234b33d3189aa0641"
    "/eval_data_sets/ML2010/ML2010data.txt",
    "fb1028e418d1601adb1e4bdb7a8fb4a0845bc4d2f691da5a6ce8e656250f5cc8",
)
GS2011 = DataFile(
    "gs2011/GS2011data.txt",
    f"{GITHUB}/francois-meyer/lexical-ambiguity-dms/118f90095c8f46beec0570d88fd8cd1f9b62b003"
    "/code/evaluation/GS2011data.txt",
    "e733f60f0a10d9bd6feabe76470445f8baf2aa2c07e804eac9ea26cf8537e961",
)
KS2013 = DataFile(
    "ks2013_conll/KS2013-CoNLL.txt",
    f"{GITHUB}/francois-meyer/lexical-ambiguity-dms/118f90095c8f46beec0570d88fd8cd1f9b62b003"
    "/code/evaluation/KS2013-CoNLL.txt",
    "6cbb9151a7cac8b8a9cfd4d7778e960e142fe6aec1d8ab1597d8c9d1ec416cb1",
)
KS2014 = DataFile(
    "ks2014/VO+Sadd.txt",
    f"{GITHUB}/hassyGo/SVOembedding/e14b2ae1e3564634f01bd0b4b43eceedddee4d14/test_data/VO%2BSadd.txt",
    "0d886ec12327e1086d155ccf4b2d8f570e1ec9396687199fe2259c8754038d21",
)
RELPRON_DEV = DataFile(
    "relpron/relpron.dev",
    f"{GITHUB}/aaronlolo326/TCSfromDMRS/3a63b75c9ca4a06811e34b0234b33d3189aa0641"
    "/eval_data_sets/RELPRON/relpron.dev",
    "ad5bb6b1666967f59d869e4d18b19f8c164c71e95ad1aa5c0facbdc092738102",
)
RELPRON_TEST = DataFile(
    "relpron/relpron.test",
    f"{GITHUB}/aaronlolo326/TCSfromDMRS/3a63b75c9ca4a06811e34b0234b33d3189aa0641"
    "/eval_data_sets/RELPRON/relpron.test",
    "3a336fb039593371fa7ead73ebdc3e42614f39b6dfa7aa162a0ad0ede6a0aed8",
)
BIRD = DataFile(
    "bird/BiRD.txt",
    f"{GITHUB}/sasaadi/BiRD/5ac54e4963452f93802748f034dd8e18eb3669e3/BiRD.txt",
    "3ff0481c6c9b0060a53e441b2b4726f155b114184c4f7b8bc604c599e8a5d23c",
)
REDDY2011 = DataFile(
    "reddy2011/eval_reddy_original_format.txt",
    f"{GITHUB}/meghdadFar/ncc-extractor/e302ffe5dad991f8a1a33ccb1eed7127780589d9"
    "/data/eval_reddy_original_format.txt",
    "7554f410a4898bd5c49ea42a3514751d234d37a7968da4c1af17c9bed055a516",
)
SP10K_AMOD = DataFile(
    "sp10k/amod_annotation.txt",
    f"{GITHUB}/HKUST-KnowComp/SP-10K/0017183faf54f8bb372704419940f286b728d650/data/amod_annotation.txt",
    "af3e93169438aabe787215c4c6a958c8b075bb0179aff4c84e6d1164db2f63a7",
)
SP10K_DOBJ = DataFile(
    "sp10k/dobj_annotation.txt",
    f"{GITHUB}/HKUST-KnowComp/SP-10K/0017183faf54f8bb372704419940f286b728d650/data/dobj_annotation.txt",
    "025620c507c16f636abcec9cb198f5ced27d4c3a7485f8a38adcd8e7b6c385e2",
)
SP10K_NSUBJ = DataFile(
    "sp10k/nsubj_annotation.txt",
    f"{GITHUB}/HKUST-KnowComp/SP-10K/0017183faf54f8bb372704419940f286b728d650/data/nsubj_annotation.txt",
    "9be438d3bd76f3ce39fc8b040732b7b64a2b19d927bc421c5085299c14351a74",
)
PEP3K_DEV = DataFile(
    "pep3k/valid.tsv",
    f"{GITHUB}/ianporada/modeling_event_plausibility/5ec43fb31219c37e5ccaf6335ab16223598e29cb"
    "/data/pep_3k/valid.tsv",
    "657cd8b0049e2f9697188d8558bb4656fc8525566d87eded945bf3c09b39e4cb",
)
PEP3K_TEST = DataFile(
    "pep3k/test.tsv",
    f"{GITHUB}/ianporada/modeling_event_plausibility/5ec43fb31219c37e5ccaf6335ab16223598e29cb"
    "/data/pep_3k/test.tsv",
    "25d185ab225458cc812020e04dbfbf469530afeba21bc6560f3b58fc17e07368",
)
TWENTY_QUESTIONS_DEV = DataFile(
    "20q/valid.tsv",
    f"{GITHUB}/ianporada/modeling_event_plausibility/5ec43fb31219c37e5ccaf6335ab16223598e29cb"
    "/data/20q/valid.tsv",
    "21469793313c11fb3e4f89c1b4e0cf446d758fc7eab1fc0e5ae93ac384c664e8",
)
TWENTY_QUESTIONS_TEST = DataFile(
    "20q/test.tsv",
    f"{GITHUB}/ianporada/modeling_event_plausibility/5ec43fb31219c37e5ccaf6335ab16223598e29cb"
    "/data/20q/test.tsv",
    "ed87a2f986d7739f6d8e21e4f94d5e3faef8cd149ee6a1167129815a5ccd2a68",
)
TURNEY2012 = DataFile(
    "turney2012/data.txt",
    f"{GITHUB}/memray/llm_phrase_semantics/4c3deb697635a15de0623af989894aa1c635f397/data/turney/data.txt",
    "c748c002cb02ba3637b64bd46d7acc9edb5b7b27e644a322eac234a4600ec498",
)
HEIPLAS_DEV = DataFile(
    "heiplas/HeiPLAS-dev.txt",
    f"{GITHUB}/aaronlolo326/TCSfromDMRS/3a63b75c9ca4a06811e34b0234b33d3189aa0641"
    "/eval_data_sets/HeiPLAS-release%202/HeiPLAS-dev.txt",
    "5326c6b5de790bcabfb37a3ea5beded23065e8f8b86e4209a95cd11e93163845",
)
HEIPLAS_TEST = DataFile(
    "heiplas/HeiPLAS-test.txt",
    f"{GITHUB}/aaronlolo326/TCSfromDMRS/3a63b75c9ca4a06811e34b0234b33d3189aa0641"
    "/eval_data_sets/HeiPLAS-release%202/HeiPLAS-test.txt",
    "dd3f9b14636c724ae9b5b809a7bb3d5441253278f0c102e81936a4327a503e81",
)
#: The training, development and test files of each split.
TRATZ2011 = {
    "coarse-lexical": (
        DataFile(
            "tratz2011/coarse-lexical/train.tsv",
            f"{GITHUB}/vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
            "/source/evaluation/classification/data/tratz_coarse_grained_lexical/train.tsv",
            "70cc6072814b37aff7d0e03164fca864917fd18b3eed2bef97b380ac8fe8d4a2",
        ),
        DataFile(
            "tratz2011/coarse-lexical/val.tsv",
            f"{GITHUB}/vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
            "/source/evaluation/classification/data/tratz_coarse_grained_lexical/val.tsv",
            "ebebef9b165633bdc0c7216651eea441a8ee828d4947e318f2997854da968124",
        ),
        DataFile(
            "tratz2011/coarse-lexical/test.tsv",
            f"{GITHUB}/vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
            "/source/evaluation/classification/data/tratz_coarse_grained_lexical/test.tsv",
            "a89395fab79b4594a08f7cb853fcdc313b73592d329dfdd8b4c01d01d49b579f",
        ),
    ),
    "fine-random": (
        DataFile(
            "tratz2011/fine-random/train.tsv",
            f"{GITHUB}/vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
            "/source/evaluation/classification/data/tratz_fine_grained_random/train.tsv",
            "c18c039ace737243cc59007086e4c7712fb3f6bc1427ebabdbfd4ff929f54610",
        ),
        DataFile(
            "tratz2011/fine-random/val.tsv",
            f"{GITHUB}/vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
            "/source/evaluation/classification/data/tratz_fine_grained_random/val.tsv",
            "84159068b14950ae383e574b39786bf6a3f159f86450085531b446b0eec79ad1",
        ),
        DataFile(
            "tratz2011/fine-random/test.tsv",
            f"{GITHUB}/vered1986/NC_embeddings/8dec4e2f7918ab7606abf61b9d90e4f2786a9652"
            "/source/evaluation/classification/data/tratz_fine_grained_random/test.tsv",
            "7a30c0b371788185c59a8d39e6a9af8b5d51d7c964d49a2b5d2b6bfcbe2ccbc0",
        ),
    ),
}
