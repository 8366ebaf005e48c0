struct Lamp {
    virtual int watts();
    virtual int lumens();
};
