"""The export targets. Each names the function that takes an `ExportRequest` and returns `Exported`."""

# Named as text, so that `--help` can list them without importing them.
TARGETS: dict[str, str] = {
    "junit": "grader.exports.junit:export",
}
