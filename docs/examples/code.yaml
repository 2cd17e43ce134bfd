duration: 2
theme: {font_size: 60}
objects:
  - type: code
    marker: 4
    text: |
      def factorial(n):
          if n == 0:  # the base case
              return 1
          return n * factorial(n - 1)

      print(f"5! = {factorial(5)}")
