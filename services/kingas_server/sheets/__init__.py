"""Paper sheets: entering, confirming, amending and disputing them."""
