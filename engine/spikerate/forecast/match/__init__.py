"""One map or series: its chance, the reasons, the veto and the preview."""
