from .page import explanation_fragment as explanation_fragment
from .page import explanation_page as explanation_page
from .terminal import explanation_renderable as explanation_renderable
from .terminal import explanation_text as explanation_text
