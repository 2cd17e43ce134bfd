# animc batch scenes/course/course.batch.yaml      (speech needs: python -m pip install "piper-tts>=1.8")
jobs:
  - scene: projectile.yaml
    each: {language: [en, de, he, ru, ja]}
    to:
      - ../../outputs/course/projectile-{language}.mp4
      - ../../outputs/course/projectile-{language}.vtt
  - scene: projectile.yaml
    rows: class.csv
    to: ../../outputs/course/class/{group}.mp4
