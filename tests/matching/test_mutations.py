from benchmarks.mutations import measure


def test_generated_releases_heal_with_no_wrong_answer(reader):
    tallies = measure(reader, seed=1, rounds=2)
    assert tallies["all"]["cases"] > 500
    assert tallies["all"]["wrong"] == 0
    assert tallies["all"].healed >= 97
    assert min(tally.healed for tally in tallies.values()) >= 93
