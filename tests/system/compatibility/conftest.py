from tests.system.compatibility.release import in_history

# Without the release's commit, test_frozen.py proves the promises from files that the release made.
collect_ignore = [] if in_history() else ["test_release.py"]
