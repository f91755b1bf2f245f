"""A Moodle question bank, with one cloze question for each variant of each problem."""
