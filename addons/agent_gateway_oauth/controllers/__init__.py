from . import consent, endpoints
