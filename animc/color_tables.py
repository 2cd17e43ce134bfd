"""The CSS colour names and the samples of the colour maps, as hexadecimal sRGB."""

# The named colours of CSS Color Module Level 4.
CSS_NAMES = """
    aliceblue=f0f8ff antiquewhite=faebd7 aqua=00ffff aquamarine=7fffd4 azure=f0ffff beige=f5f5dc
    bisque=ffe4c4 black=000000 blanchedalmond=ffebcd blue=0000ff blueviolet=8a2be2 brown=a52a2a
    burlywood=deb887 cadetblue=5f9ea0 chartreuse=7fff00 chocolate=d2691e coral=ff7f50 cornflowerblue=6495ed
    cornsilk=fff8dc crimson=dc143c cyan=00ffff darkblue=00008b darkcyan=008b8b darkgoldenrod=b8860b
    darkgray=a9a9a9 darkgreen=006400 darkgrey=a9a9a9 darkkhaki=bdb76b darkmagenta=8b008b
    darkolivegreen=556b2f darkorange=ff8c00 darkorchid=9932cc darkred=8b0000 darksalmon=e9967a
    darkseagreen=8fbc8f darkslateblue=483d8b darkslategray=2f4f4f darkslategrey=2f4f4f darkturquoise=00ced1
    darkviolet=9400d3 deeppink=ff1493 deepskyblue=00bfff dimgray=696969 dimgrey=696969 dodgerblue=1e90ff
    firebrick=b22222 floralwhite=fffaf0 forestgreen=228b22 fuchsia=ff00ff gainsboro=dcdcdc ghostwhite=f8f8ff
    gold=ffd700 goldenrod=daa520 gray=808080 green=008000 greenyellow=adff2f grey=808080 honeydew=f0fff0
    hotpink=ff69b4 indianred=cd5c5c indigo=4b0082 ivory=fffff0 khaki=f0e68c lavender=e6e6fa
    lavenderblush=fff0f5 lawngreen=7cfc00 lemonchiffon=fffacd lightblue=add8e6 lightcoral=f08080
    lightcyan=e0ffff lightgoldenrodyellow=fafad2 lightgray=d3d3d3 lightgreen=90ee90 lightgrey=d3d3d3
    lightpink=ffb6c1 lightsalmon=ffa07a lightseagreen=20b2aa lightskyblue=87cefa lightslategray=778899
    lightslategrey=778899 lightsteelblue=b0c4de lightyellow=ffffe0 lime=00ff00 limegreen=32cd32 linen=faf0e6
    magenta=ff00ff maroon=800000 mediumaquamarine=66cdaa mediumblue=0000cd mediumorchid=ba55d3
    mediumpurple=9370db mediumseagreen=3cb371 mediumslateblue=7b68ee mediumspringgreen=00fa9a
    mediumturquoise=48d1cc mediumvioletred=c71585 midnightblue=191970 mintcream=f5fffa mistyrose=ffe4e1
    moccasin=ffe4b5 navajowhite=ffdead navy=000080 oldlace=fdf5e6 olive=808000 olivedrab=6b8e23
    orange=ffa500 orangered=ff4500 orchid=da70d6 palegoldenrod=eee8aa palegreen=98fb98 paleturquoise=afeeee
    palevioletred=db7093 papayawhip=ffefd5 peachpuff=ffdab9 peru=cd853f pink=ffc0cb plum=dda0dd
    powderblue=b0e0e6 purple=800080 rebeccapurple=663399 red=ff0000 rosybrown=bc8f8f royalblue=4169e1
    saddlebrown=8b4513 salmon=fa8072 sandybrown=f4a460 seagreen=2e8b57 seashell=fff5ee sienna=a0522d
    silver=c0c0c0 skyblue=87ceeb slateblue=6a5acd slategray=708090 slategrey=708090 snow=fffafa
    springgreen=00ff7f steelblue=4682b4 tan=d2b48c teal=008080 thistle=d8bfd8 tomato=ff6347 turquoise=40e0d0
    violet=ee82ee wheat=f5deb3 white=ffffff whitesmoke=f5f5f5 yellow=ffff00 yellowgreen=9acd32
"""

# Evenly spaced samples. Straight lines between them stay within 2 levels of the full tables.
# viridis, plasma, inferno, magma: Nathaniel Smith, Stéfan van der Walt and Eric Firing (CC0).
# coolwarm: Kenneth Moreland, "Diverging Color Maps for Scientific Visualization", 2009.
COLORMAP_SAMPLES = {
    "viridis": """
        440154 470c5f 481769 482172 472a7a 463480 433d84 404588 3d4e8a 39568c 355e8d 32658e 2e6d8e 2b748e
        297b8e 26828e 23898e 21908c 1f978b 1f9e89 21a585 26ac81 2eb37c 39b976 46c06f 55c667 65cb5e 76d053
        89d548 9cd93c b0dd2f c4e022 d8e219 ebe51a fde725
    """,
    "plasma": """
        0d0887 19068c 220690 2a0593 320597 39049a 40049c 46039f 4d02a1 5402a3 5a01a5 6001a6 6700a7 6d00a8
        7301a8 7902a8 7f03a8 8506a7 8b0aa5 910ea3 9613a1 9c179e a11c9b a62098 ab2594 b02991 b42e8d b93289
        bd3785 c13b82 c5407e c9457a cd4976 d14e73 d4526f d8576c db5c68 de6065 e16561 e46a5e e76f5a ea7457
        ed7953 ef7e50 f2834c f48849 f68d45 f89342 f9993e fa9e3b fca437 fdaa34 fdb031 feb62e febc2b fdc328
        fdc926 fcd025 fbd624 f9dd25 f7e425 f5eb27 f2f227 f0f921
    """,
    "inferno": """
        000004 040312 0b0724 150b37 210c4a 2e0a5a 3c0965 4a0c6b 57106d 63146e 70196e 7d1e6d 89226a 962766
        a32b61 af315c bb3755 c63e4d d14644 db4f3b e35932 eb6528 f1711e f67f14 f98d0a fb9c06 fcab0f fbba1f
        f9ca32 f5d949 f2e865 f3f586 fcffa4
    """,
    "magma": """
        000004 040414 0d0a28 180f3e 251255 351069 450f76 54137d 631980 721f81 802582 8f2a81 9f2f7f ae347c
        be3977 cd3f71 db476a e75263 f1605d f7715c fb835f fd9567 fea672 feb87e fec98d fdda9c fdecad fcfdbf
    """,
    "coolwarm": """
        3b4cc0 455bcd 4f69d9 5978e3 6485ec 7092f3 7b9ff9 87aafc 93b5fe 9fbeff aac7fd b5cefa c0d4f5 cad8ee
        d4dbe6 dddddd e5d8d1 ecd2c4 f2cbb7 f5c2aa f7b89c f7ad8f f5a081 f29374 ee8468 e7755b e0654f d75344
        cc403a c12a30 b40426
    """,
    "gray": "000000 ffffff",
}
