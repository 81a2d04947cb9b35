"""Command tests: each NAME.test holds shell lines (RUN:) and what they must print (CHECK:)."""
import os

import lit.formats

config.name = "lanesmith"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["data"]
config.test_source_root = os.path.dirname(__file__)

root = os.path.dirname(os.path.abspath(config.test_source_root))
build = os.path.join(root, lit_config.params.get("build", "build"))
config.test_exec_root = os.path.join(build, "lit")

if lit_config.params.get("long"):
    config.available_features.add("long")

for name in ["HOME", "LANESMITH_PREFIXES", "CC"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["PATH"] = os.pathsep.join(
    [build, os.path.join(root, "tests", "support", "bin"), config.environment["PATH"]]
)
# The same results on a machine with GPUs. A test that wants one names a stand-in driver.
config.environment["LANESMITH_CUDA_LIBRARY"] = "/nonexistent/libcuda.so.1"
config.environment["LANESMITH_HIP_LIBRARY"] = "/nonexistent/libamdhip64.so"

config.substitutions += [
    ("%{root}", root),
    ("%{build}", build),
    ("%{faulty}", os.path.join(root, "tests", "support", "bin", "faulty-ptxas")),
    ("%{cuda-standin}", os.path.join(build, "tests", "runners", "standin", "cuda_standin.so")),
]
