"""Building blocks that every feature uses: buttons, forms, pagers and answers."""
