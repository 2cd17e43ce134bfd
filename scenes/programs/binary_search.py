def search(a, target):
    low, high = 0, len(a) - 1
    while low <= high:
        mid = (low + high) // 2
        if a[mid] == target:
            return mid
        if a[mid] < target:
            low = mid + 1
        else:
            high = mid - 1
    return None


a = [2, 5, 8, 12, 16, 23, 38, 42, 56, 72, 91]
found = search(a, 42)
