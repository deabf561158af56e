"""``table``: how many repeats should a player see under each model?"""
