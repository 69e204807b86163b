"""The chapters' figures. Each function takes results, and only draws."""
