"""Users' tables in and out. No row is dropped on a guess, and a cell that is only carried does not change.

Reading: `reading` opens a path, `sources` unpacks and decodes it, `formats` picks its parser, `layout`
finds the table among its rows, and `columns` finds the texts. Writing starts in `writing`.
"""
