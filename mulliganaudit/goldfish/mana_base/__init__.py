"""Can a real deck cast its spells on curve?"""
