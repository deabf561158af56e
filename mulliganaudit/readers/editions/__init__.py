"""Games with no id of their own, which must count once however their sheet is edited.

``traces`` keeps what tells one game from another. ``pairing`` lines two sheets up, ``chance``
weighs their agreement and ``names`` that of their files, and ``matching`` decides. ``additions``
says what that changes in a converted file, and ``copies`` what to leave out beside its sheet.
"""
