import subprocess
import sys

UNUSED_ENCODER = """
import sys
from frontdesk.domain.business import Business
from frontdesk.understanding import embedded, encoder
from frontdesk.understanding.subjects.reader import SubjectReader

embedded.EmbeddedUnderstanding(encoder.Encoder(), {}, Business()).following(Business())
SubjectReader(encoder.Encoder(), Business()).pattern("parking")
print(*{"numpy", "tokenizers", "ctranslate2", "huggingface_hub"} & set(sys.modules))
"""


def test_the_encoders_libraries_wait_until_it_is_used():
    ran = subprocess.run([sys.executable, "-c", UNUSED_ENCODER], capture_output=True, text=True, check=True)
    assert ran.stdout.split() == []
