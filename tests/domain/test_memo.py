from cuplog.domain import memo


def test_a_result_is_worked_out_again_only_after_the_cache_was_full(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_RESULTS", 2)
    asked = []

    @memo.memoized
    def doubled(number):
        asked.append(number)
        return 2 * number

    assert list(map(doubled, [1, 2, 1, 3, 1])) == [2, 4, 2, 6, 2]
    assert asked == [1, 2, 3, 1]
