"""VLR.gg: parsing its pages, and fetching them with permission."""
