"""What an agent may see of customers, products and orders."""
