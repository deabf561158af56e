"""The exact chance to find a card or a combination, with mulligans and draws."""
