from .langchain import SamesayEmbeddings as SamesayEmbeddings
from .langchain import SamesayReranker as SamesayReranker
from .llamaindex import SamesayEmbedding as SamesayEmbedding
from .llamaindex import SamesayRerank as SamesayRerank
from .sklearn import SamesayClassifier as SamesayClassifier
from .sklearn import SamesayVectorizer as SamesayVectorizer
