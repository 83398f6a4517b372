from . import products, orders, summary, quotations, warnings
