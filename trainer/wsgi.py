import logging
import os

from django.core.wsgi import get_wsgi_application

from trainer.accounts.links import missing_address_warning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trainer.settings")
application = get_wsgi_application()

if warning := missing_address_warning():
    logging.getLogger("setwise").warning(warning)
