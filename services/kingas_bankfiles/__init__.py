"""Files from banks and spreadsheets: CSV, XLSX and camt.053, read right or refused with a row and a cause."""
