# Every setting has a default. All are listed in docs/reference/settings.md.

language: en
timeZone: Europe/Zurich

site:
  name: Nightdesk
  tagline: News, each statement with its source
  # url: https://news.example.org
  # imprint: Who publishes this, and how to reach them. Without it the site has no imprint page.
  categories:
    - { slug: news, name: News }
    - { slug: research, name: Research }
  # blocks:
  #   - { title: Please note, text: This is no medical advice., desks: [studies] }

articles:
  # forbiddenPhrases: [cures, "heal*", clinically proven]
  # newsField: Swiss bakeries, their trade and its rules   # searches the web for news each morning
  perDay: 5

# Where a person decides. Going live on the studies desk always waits for one.
desks:
  studies:
    gates: { topic: true, factCheck: true, image: true }
  news:
    gates: { topic: false, factCheck: false, image: false, goLive: false }
  interviews:
    gates: { goLive: true }

money:
  currency: CHF
  perDollar: 0.85
  daySoft: 30
  dayHard: 50
  month: 600
  # Reading papers has a daily budget of its own, so that a large import cannot use up the day.
  tasks: { extractor: 4, extraction-checker: 8 }

# notifications:
#   ntfy: { topic: a-name-that-nobody-can-guess }
