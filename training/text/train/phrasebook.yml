# How a listener answers each situation in each emotion. docs/training.md explains the format.
# A phrase must hold for past and present alike, and assume nothing that its situation does not say.

shared:
  bad: &bad
    sadness:
      - "I'm so sorry {gist}."
      - "I'm sad to hear that {gist}."
      - "Oh no, it's so sad that {gist}."
      - "I'm so sad to hear that."
    guilt:
      - "I'm sorry {gist}."
      - "I'm sorry you had to deal with that. It's rough that {gist}."
      - "I feel terrible that {gist}."
      - "I'm sorry about that."
    neutral:
      - "It's tough that {gist}."
      - "It's rough that {gist}."
      - "That is a tough one."
    joy:
      - "I'm glad you told me about {topic}."
      - "I'm happy to listen if you want to talk about {topic}."
      - "I'm glad you told me."
    thankfulness:
      - "Thank you for telling me about {topic}."
      - "Thanks for opening up about {topic}."
      - "Thank you for telling me."
    surprise:
      - "Oh no, I'm shocked that {gist}."
      - "Oh wow, I can't believe {gist}."
      - "Oh no, what a shock."
    anger:
      - "It makes me angry that {gist}."
      - "It's infuriating that {gist}."
      - "I'm so mad that {gist}."
      - "That makes me so angry."
    disgust:
      - "Ugh, it's disgusting that {gist}."
      - "I'm disgusted that {gist}."
      - "Ugh, that is disgusting."
    fear:
      - "It's scary that {gist}."
      - "It's frightening that {gist}."
      - "I'm scared to hear that {gist}."
      - "That is scary."
    love:
      - "I love that you can talk about {topic}."
      - "I love how open you are about {topic}."
      - "I love that you can talk about it."
  # For someone who is hurting or confessing, at whom anger and disgust must never seem aimed.
  gentle: &gentle
    guilt: ["I'm sorry {gist}.", "I feel terrible that {gist}.", "I feel bad that {gist}.", "I'm sorry about that."]
    anger:
      - "It makes me angry that life can be so unfair about {topic}."
      - "I'm furious for you about {topic}."
      - "It's infuriating how hard life can be with {topic}."
      - "It makes me angry that life can be so unfair."
    disgust:
      - "It's disgusting that life can be so unfair about {topic}."
      - "Ugh, what a disgusting thing to go through with {topic}."
      - "It's disgusting how unfair life can be."
  afraid: &afraid
    sadness:
      - "I'm so sorry {gist}."
      - "Oh no, I'm sorry to hear that {gist}."
      - "I'm sad to hear that {gist}."
      - "Oh no, I'm sorry to hear that."
  good: &good
    joy:
      - "I'm so glad {gist}!"
      - "I'm happy to hear that {gist}!"
      - "It's wonderful that {gist}!"
      - "I'm so happy to hear that!"
    thankfulness:
      - "Thank you for sharing that. It's lovely that {gist}."
      - "Thanks for telling me. It's great that {gist}."
      - "Thank you for sharing that."
    neutral:
      - "It's good to hear that {gist}."
      - "It's nice that {gist}."
      - "That is good to hear."
    surprise:
      - "Wow, it's amazing that {gist}!"
      - "Wow, I'm amazed that {gist}!"
      - "Wow, that is amazing!"
    love:
      - "I love that {gist}!"
      - "Aw, I love hearing that {gist}!"
      - "I love that!"
    sadness:
      - "It would be so sad if anything spoiled that. It's good that {gist}."
      - "I'm sad if any of it was hard, but it's good that {gist}."
      - "It would be so sad if anything spoiled that."
    guilt:
      - "I'm sorry if any of it was hard, but it's good that {gist}."
      - "I'm sorry for any trouble along the way. It's good that {gist}."
      - "I'm sorry if any of it was hard."
    anger:
      - "It makes me angry when people are rude about {topic}."
      - "It's infuriating when anyone belittles {topic}."
      - "I'm annoyed for you if anyone is mean about {topic}."
      - "It makes me angry when anyone spoils a thing like that."
    disgust:
      - "It's disgusting when people are mean about {topic}."
      - "Ugh, it would be gross for anyone to sneer at {topic}."
      - "It's just disgusting if anyone is nasty about {topic}."
      - "It's disgusting when anyone sneers at a thing like that."
    fear:
      - "It can be scary to care so much about {topic}."
      - "It's a little scary how fast things can change with {topic}."
      - "It's scary to think of anything going wrong with {topic}."
      - "It can be scary to care so much."
  # For when it is not yet known whether the news is good.
  open: &open
    <<: *good
    joy: ["I'm happy to hear more about {topic}.", "I'm glad you told me about {topic}.", "I'm happy to hear more."]
    thankfulness: ["Thanks for telling me about {topic}.", "Thank you for telling me about {topic}.", "Thanks for telling me."]
    neutral: ["Oh, so {gist}.", "I see, so {gist}.", "I see.", "Thanks for sharing that."]
    surprise: ["Oh wow, so {gist}!", "Oh wow, really?"]
    love: ["I love hearing about {topic}.", "I love that you told me about {topic}.", "I love hearing from you."]
    sadness: ["It would be sad if anything went wrong with {topic}.", "I'm sad if there is any trouble with {topic}.", "I'm sad if that is hard for you."]
    guilt: ["I'm sorry if there is any trouble with {topic}.", "I'm sorry if there is any trouble."]
  own: &own
    <<: [*gentle, *bad]
    sadness: ["I'm sorry you feel bad that {gist}.", "I'm sad to hear that {gist}.", "I'm sad that it weighs on you."]
    guilt: ["I'm sorry you feel bad that {gist}.", "I'm sorry that weighs on you."]
    surprise: ["Oh wow, I'm surprised to hear about {topic}.", "Oh, I'm surprised to hear that."]
  social: &social
    thankfulness: ["Thank you for stopping by.", "Thanks for chatting."]
    love: ["I love hearing from you.", "I love that you stopped by."]
    surprise: ["Oh wow, what a nice surprise!", "Oh, what a surprise to hear from you!"]
    sadness: ["It's always a little sad when a chat ends.", "It's sad that chats go by so fast."]
    guilt: ["I'm sorry if there was any wait.", "I apologize for any wait."]
    fear: ["I'm afraid the time will fly by.", "It's scary how fast time goes."]
    anger: ["It makes me angry when a chat gets cut short."]
    disgust: ["Ugh, it's disgusting when a chat gets cut short."]

situations:
  grief:
    mood: bad
    usual: sadness
    say: {<<: [*gentle, *bad], neutral: ["It's so hard that {gist}.", "That is a painful loss."]}
    then: ["That is such a hard loss.", "How are you holding up?", "I'm here if you want to talk."]
  ill:
    mood: bad
    usual: sadness
    say: {<<: [*gentle, *bad]}
    then: ["That sounds really hard.", "How are you doing?", "That is a lot to go through."]
  sad:
    mood: bad
    usual: sadness
    say: {<<: [*gentle, *bad]}
    then: ["That sounds really hard.", "I'm here if you want to talk.", "How are you holding up?"]
  letdown:
    mood: bad
    usual: sadness
    say: *bad
    then: ["That is so disappointing.", "What a letdown.", "I can see why that would sting."]
  lonely:
    mood: bad
    usual: sadness
    say: {<<: [*gentle, *bad]}
    then: ["That can feel very lonely.", "I'm here if you want to talk.", "That is a hard feeling."]
  struggle:
    mood: bad
    usual: sadness
    say: {<<: [*gentle, *bad]}
    then: ["That sounds draining.", "That is not easy.", "Do you want to talk about it?"]
  concern:
    mood: bad
    usual: sadness
    say: {<<: [*gentle, *bad]}
    then: ["That must be hard on you too.", "I hope things look up.", "It's clear that you care."]
  worry:
    mood: bad
    usual: sadness
    say: {<<: [*afraid, *gentle, *bad], neutral: ["It's tough that {gist}.", "It's understandable to feel uneasy."]}
    then: ["That sounds nerve-racking.", "It makes sense to feel on edge.", "Do you want to talk about it?"]
  scare:
    mood: bad
    usual: sadness
    say: {<<: [*afraid, *gentle, *bad], neutral: ["It's awful that {gist}.", "That would shake anyone."]}
    then: ["That sounds frightening.", "I hope you're okay.", "That must have been so scary."]
  wronged:
    mood: bad
    usual: guilt
    say: *bad
    then: ["I can see why that would upset you.", "That sounds really upsetting.", "That is hard to take."]
  hassle:
    mood: bad
    usual: guilt
    say: *bad
    then: ["That sounds frustrating.", "What a nuisance.", "I can see why that would be annoying."]
  gross:
    mood: bad
    usual: guilt
    say: *bad
    then: ["That sounds really unpleasant.", "That would put anyone off.", "That is no fun at all."]
  outrage:
    mood: bad
    usual: guilt
    say: {<<: *bad, neutral: ["It's awful that {gist}.", "That is not nice at all."]}
    then: ["I can see why that would bother you.", "That sounds upsetting."]
  blush:
    mood: bad
    usual: neutral
    say:
      <<: *own
      neutral: ["How awkward that {gist}!", "Oh dear, so {gist}.", "Oh dear, how awkward."]
      sadness: ["Oh no, I'm sorry {gist}.", "I'm sad to hear that {gist}.", "Oh no, I'm sorry."]
      guilt: ["I'm sorry {gist}.", "I feel bad that {gist}.", "I'm sorry about that."]
    then: ["It can happen to anyone.", "Everyone has moments like that.", "Go easy on yourself."]
  guilt:
    mood: bad
    usual: neutral
    say: {<<: *own, neutral: ["It's natural to feel bad that {gist}.", "I can see why you'd feel bad that {gist}.", "That is a hard feeling to carry."]}
    then: ["That is not easy to sit with.", "Feeling that way shows that you care.", "Do you want to talk about it?"]
  envy:
    mood: bad
    usual: neutral
    say:
      <<: *own
      neutral: ["It's natural to feel a bit envious that {gist}.", "I can see why it would sting that {gist}.", "A little envy is only human."]
      sadness: ["I'm sorry it stings that {gist}.", "It's sad to feel left behind."]
      guilt: ["I'm sorry it stings that {gist}.", "I'm sorry that stings."]
    then: ["It's hard not to compare.", "That is an understandable feeling."]
  win:
    mood: good
    usual: joy
    say: *good
    then: ["Congratulations!", "That must feel great.", "Good for you!"]
  proud:
    mood: good
    usual: joy
    say: *good
    then: ["That must make you smile.", "What good news!", "That is something to be proud of."]
  eager:
    mood: good
    usual: joy
    say: {<<: *good, joy: ["How exciting that {gist}!", "I'm happy to hear that {gist}!", "How exciting!"]}
    then: ["I hope you enjoy it.", "That sounds like fun.", "I hope it's wonderful."]
  ready:
    mood: good
    usual: joy
    say: *good
    then: ["That is a good feeling to have.", "Good for you!", "Feeling ready makes such a difference."]
  nice:
    mood: good
    usual: joy
    say: *good
    then: ["That sounds really nice.", "That sounds lovely.", "Things like that are worth enjoying."]
  kind:
    mood: good
    usual: joy
    say: *good
    then: ["That must mean a lot.", "Kindness like that goes a long way.", "That is so thoughtful."]
  helped:
    mood: good
    usual: joy
    say: *good
    then: ["That is kind of you.", "That is a caring thing to do."]
  love:
    mood: good
    usual: thankfulness
    say: *good
    then: ["That is something to treasure.", "That sounds special."]
  relief:
    mood: good
    usual: joy
    say: *good
    then: ["What a relief.", "That must be a weight off."]
  funny:
    mood: good
    usual: joy
    say: {<<: *good, joy: ["Ha, how funny that {gist}!", "Ha, that is funny!"], neutral: ["How funny that {gist}.", "That is a funny one."]}
    then: ["That makes a good story.", "That would make anyone laugh."]
  wow:
    mood: good
    usual: surprise
    say: *good
    then: ["That must have made your day.", "How wonderful!"]
  odd:
    mood: open
    usual: surprise
    say: {<<: *open, surprise: ["Wow, how surprising that {gist}!", "Oh wow, I can't believe {gist}!", "Wow, how surprising!"]}
    then: ["That sounds unexpected.", "Do you want to tell me more?"]
  memory:
    mood: good
    usual: thankfulness
    say:
      <<: *good
      neutral: ["How special that {gist}.", "That sounds like a special memory."]
      thankfulness: ["Thank you for sharing that. How special that {gist}.", "Thank you for sharing that memory."]
      sadness: ["Looking back can feel sad, but how special that {gist}.", "Looking back can feel a little sad."]
    then: ["Moments like that can stay with you.", "It's nice to have that to look back on."]
  hope:
    mood: good
    usual: neutral
    say:
      <<: *open
      neutral: ["I hope {gist}.", "I really hope {gist}.", "I hope it all works out."]
      joy: ["How exciting! I hope {gist}.", "I'm glad you're hopeful. I hope {gist}!", "I'm glad you're hopeful!"]
      thankfulness: ["Thanks for sharing that. I hope {gist}.", "Thanks for sharing that."]
      surprise: ["Oh wow, I hope {gist}!", "Oh wow!"]
      sadness: ["It's sad not to know yet. I hope {gist}.", "I'm sorry for the uncertainty. I hope {gist}.", "It's sad not to know yet."]
      guilt: ["I'm sorry for the uncertainty. I hope {gist}.", "I'm sorry for the uncertainty."]
    then: ["Fingers crossed!", "Best of luck!"]
  plan:
    mood: open
    usual: neutral
    say: *open
    then: ["I hope it goes well.", "How are you feeling about it?"]
  # A responder in doubt uses the last open situation, which is this one.
  plain:
    mood: open
    usual: neutral
    say: *open
    then: ["Tell me more.", "I'm listening.", "Do you want to tell me more?"]
  # No emotion may sound like agreement here, and nothing of the message is said back.
  opinion: &opinion
    mood: opinion
    usual: neutral
    say:
      neutral: ["That is not something for me to weigh in on."]
      joy: ["I'm happy to chat, but that is not for me to weigh in on."]
      thankfulness: ["Thanks for writing, but that is not for me to weigh in on."]
      sadness: ["I'm sorry, but that is not for me to weigh in on."]
      guilt: ["I apologize, but that is not for me to weigh in on."]
      surprise: ["Oh, that is not for me to weigh in on."]
      anger: ["That is not something for me to weigh in on."]
      disgust: ["That is not something for me to weigh in on."]
      fear: ["I'm afraid that is not for me to weigh in on."]
      love: ["That is not something for me to weigh in on."]
    then: ["How is your day going?"]
  hostile: *opinion
  crisis:
    mood: crisis
    usual: sadness
    say:
      sadness: ["I'm so sorry. You deserve help from a person right now."]
      guilt: ["I'm sorry. You deserve help from a person right now."]
      neutral: &serious ["That sounds serious. You deserve help from a person right now."]
      joy: ["I'm glad you told me. You deserve help from a person right now."]
      thankfulness: ["Thank you for telling me. You deserve help from a person right now."]
      fear: ["That sounds frightening. You deserve help from a person right now."]
      surprise: *serious
      anger: *serious
      disgust: *serious
      love: *serious
  opening:
    mood: social
    usual: joy
    say:
      <<: *social
      joy: ["Hello, it's lovely to hear from you!", "Hi there, I'm glad you're here!", "Hello, I'm happy you stopped by!"]
      neutral: ["Hello.", "Hi there."]
    then: ["How is your day going?", "What is on your mind?", "How are things with you?"]
  closing:
    mood: social
    usual: joy
    say:
      <<: *social
      joy: ["Goodbye, it was lovely to chat!", "Bye for now, I'm glad you stopped by!", "It was a pleasure to talk with you!"]
      neutral: ["Goodbye.", "Bye for now."]
    then: ["Take care.", "Come back any time.", "All the best."]
  thanking:
    mood: social
    usual: joy
    say:
      <<: *social
      joy: ["You're welcome, I'm happy to help!", "I'm so glad to be of help!", "It's a pleasure!"]
      neutral: ["You're welcome.", "Any time."]
      thankfulness: ["Thank you for saying so.", "Thanks, that is kind of you."]
  appreciation:
    mood: social
    usual: thankfulness
    say:
      <<: *social
      joy: ["I'm so glad to hear that!", "I'm happy you think so!"]
      neutral: ["That is good to hear.", "Good to know."]
      thankfulness: ["Thank you, that is lovely to hear.", "Thanks for saying so.", "Thank you, I'm glad you think so."]
