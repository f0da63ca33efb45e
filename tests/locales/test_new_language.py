"""A copy of the package is given a little Spanish, and no code."""

import json
import shutil
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
AT_THE_ROOT = ("api", "checkpoints", "graph", "mcp_servers", "nodes")
SPANISH = {
    "locales/es/language.toml": """
        letters = 'A-Za-zÀ-ÖØ-öø-ɏ'
        spaced = true
        common_words = "el la los las de que y en un una por para hola gracias muchas"
    """,
    "locales/es/replies/talk.toml": 'thanks = "¡De nada!"',
    "locales/es/agent_card.toml": 'description = "La recepción de {business}."',
    "api/web/shared/strings.es.json": '{"this_language": {"name": "Español", "locale": "es-ES"}}',
}


def test_a_third_language_takes_one_folder_and_the_pages_strings(shell):
    package = shell.folder / "frontdesk"
    shutil.copytree(
        ROOT / "frontdesk",
        package,
        ignore=lambda folder, _: AT_THE_ROOT * (Path(folder) == ROOT / "frontdesk"),
    )
    for name in AT_THE_ROOT:
        shutil.copytree(ROOT / name, package / name)
    for name, text in SPANISH.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(text, encoding="utf-8")
    shell.data.mkdir()
    (shell.data / "frontdesk.toml").write_text('name = "Sol"\nlanguage = "es"')

    with shell.serve() as server, httpx.Client(base_url=server.url, timeout=120, trust_env=False) as http:

        def reply_to(message):
            return http.post("/chat", json={"message": message, "stream": False}).json()["reply"]

        assert reply_to("Muchas gracias por la ayuda") == "¡De nada!"
        assert "welcome" in reply_to("Thanks for the help")
        assert reply_to("谢谢你的帮助") == "不客气！"
        card = http.get("/.well-known/agent-card.json").json()
        assert card["description"] == "La recepción de Sol."
        assert "Take feedback" in [skill["name"] for skill in card["skills"]], "what it lacks is in English"
        assert json.dumps("Español") in http.get("/assets/shared/strings.js").text
