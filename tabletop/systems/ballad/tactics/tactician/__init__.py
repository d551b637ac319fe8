"""The doctrine that searches: it weighs each place that a figure can reach, and each Action."""
