# The whole lesson. `animc batch scenes/course/course.batch.yaml` builds it in every language.
title: Projectile motion
voice: {en: en_US-ljspeech-medium}
params:
  group: {text: ""}
  v0: {value: 14, min: 10, max: 15}
  alpha: {value: 50°, min: 30°, max: 65°}
parts:
  - {scene: throw.yaml, title: "{throw}", transition: fade, set: {v0: v0, alpha: alpha, group: "{group}"}}
  - {scene: velocity.yaml, title: "{velocity}", transition: fade, set: {v0: v0, alpha: alpha}}
  - {scene: measured.yaml, title: "{measured}", transition: fade}
strings:
  en: {throw: Projectile motion, velocity: Two motions in one, measured: Model and data}
  de: {throw: Der schiefe Wurf, velocity: Zwei Bewegungen in einer, measured: Modell und Daten}
  he: {throw: זריקה משופעת, velocity: שתי תנועות באחת, measured: מודל ונתונים}
  ru: {throw: Бросок под углом к горизонту, velocity: Два движения в одном, measured: Модель и данные}
  ja: {throw: 斜方投射, velocity: 二つの運動の合成, measured: モデルとデータ}
