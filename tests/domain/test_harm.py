import pytest

from frontdesk.domain.harm import mentions_harm

HARM = """
I was sick all night after the chicken wrap
Lovely staff, five stars, although my son had an allergic reaction to the cookie
The lid came off and the tea scalded my daughter's hand
I slipped on the wet floor by the door
we both got food poisoning
my stomach has been churning since lunch
I went flying on the stairs
I couldn't stop vomiting
I've never been so ill in my life
Your sandwich made my wife really sick
I'm sick of waiting, and then the soup gave me diarrhoea
No warning sign so I tripped over the cable
chipped a tooth on something in the muffin
There was a piece of glass in my salad
吃完你们的三明治就拉肚子了
服务很好，就是孩子被热水烫伤了
地太滑，我妈不小心摔倒了
没想到喝完就过敏了
没多久肚子就开始疼
排队排到吐血，回家还上吐下泻
"""
NO_HARM = """
I'm sick of waiting
We are sick and tired of the noise
The latte art was sick!
Sorry, I slipped up on the date
The coffee tasted burnt and the tea was scalding hot
Luckily nobody got hurt
I didn't get sick, no vomiting or diarrhea
These prices make me sick
To add insult to injury, they charged twice
The barista had us in stitches
I nearly fainted when I saw the bill
I'm allergic to nuts and they were careful
Someone could get hurt on that step
The wifi kept dropping and my order fell through
没有拉肚子，就是不好吃
还好没有人受伤
我要吐槽一下排队
等得我都要吐了
我对花生过敏，店员很细心
服务态度真恶心
椅子坐着不舒服
价格太贵，钱包在流血
"""


@pytest.mark.parametrize(("sentences", "expected"), [(HARM, True), (NO_HARM, False)])
def test_illness_and_injury_are_told_from_denials_and_idioms(sentences, expected):
    assert [each for each in sentences.strip().splitlines() if mentions_harm(each) != expected] == []
