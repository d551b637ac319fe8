from tests.benchmarks.comparison import side_by_side, timings

PRINTED = """\
2,000 walls, 400 pairs 5 to 30 yards apart: 0.031 ms
      64.0 times as fast as the baseline (target: 30), 2.000 ms
Dragging among 2,000 walls, allowance 6: median, 95th centile, worst
  plot             0.50   1.25  12.00 ms,   8% of a frame
Danger map, 3,600 cells, 10 shooters, 60 walls: 85 ms. Exact queries: 14 s. Ratio 165.
Journal entries                             1000.0    10000.0   10.00
Save, ms                                      11.5       90.0    7.83
"""


def test_every_time_is_found_and_no_other_number():
    expected = ["0.031", "2.000", "0.50", "1.25", "12.00", "85", "14", "11.5", "90.0"]
    assert list(timings(PRINTED).values()) == expected


def test_the_best_times_are_paired_by_their_words_wherever_they_stand():
    old = ["Load: 10 ms\nSave: 4 ms\nGone: 1 s", "Load: 8 ms\nSave: 5 ms\nGone: 1 s"]
    assert [line.split() for line in side_by_side(old, ["New: 3 s\nSave: 2 ms\nLoad: 12 ms"])] == [
        ["8", "12", "ms", "1.50", "SLOWER", "Load"],
        ["4", "2", "ms", "0.50", "Save"],
        ["1", "-", "s", "-", "Gone"],
        ["-", "3", "s", "-", "New"],
    ]
