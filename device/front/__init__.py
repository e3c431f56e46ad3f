"""All that the web is given of a table: views and plain facts out, requests in. No game's state passes here."""
